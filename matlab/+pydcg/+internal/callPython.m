function result = callPython(verb, varargin)
%CALLPYTHON Call one of pydcg's Python functions, through a request and a reply MAT file.
%   Struct arrays cannot cross the py. interface, but they cross a file exactly.

folder = tempname;
[made, reason] = mkdir(folder);
if ~made
    error('pydcg:FileError', 'Cannot make the temporary folder %s (%s).', folder, reason);
end
cleanup = onCleanup(@() removeFolder(folder));

request = struct('protocol', 1, 'verb', verb, 'workingFolder', pwd);
request.args = withoutStrings(varargin);
save(fullfile(folder, 'request.mat'), '-v7', '-struct', 'request');

if pydcg.internal.usesPyInterface()
    try
        py.pydcg.bridge.call(folder);
    catch failure
        pythonFailed(failure.message);
    end
else
    runProcess(folder);
end

reply = load(fullfile(folder, 'reply.mat'));
for k = 1:numel(reply.warnings)
    warning(reply.warnings(k).identifier, '%s', reply.warnings(k).message);
end
if isfield(reply, 'failure')
    error(reply.failure.identifier, '%s', reply.failure.message);
end
result = reply.result;
end

function runProcess(folder)
% The paths travel in the environment, so that the shell never parses them.
setenv('PYDCG_BRIDGE_PYTHON', pydcg.internal.findPython());
setenv('PYDCG_BRIDGE_FOLDER', folder);
code = 'import gc, sys, pydcg; gc.freeze(); pydcg.bridge.call(sys.argv[1])';
if ispc
    command = ['call "%PYDCG_BRIDGE_PYTHON%" -P -c "' code '" "%PYDCG_BRIDGE_FOLDER%" 2>&1'];
else
    command = ['"$PYDCG_BRIDGE_PYTHON" -P -c "' code '" "$PYDCG_BRIDGE_FOLDER" 2>&1'];
    if ~exist('OCTAVE_VERSION', 'builtin')
        command = ['env -u LD_LIBRARY_PATH ' command];  % MATLAB's libraries clash with Python's
    end
end
[status, output] = system(command);
if status ~= 0
    pythonFailed(output);
end
end

function pythonFailed(output)
error('pydcg:PythonError', ...
    'Python could not run pydcg; pydcg.setup says how to mend that.\n%s', strtrim(output));
end

function value = withoutStrings(value)
% A string is an object in a MAT file, and reading objects would load HDF5 into MATLAB.
if isa(value, 'string')
    value = convertStringsToChars(value);
elseif iscell(value)
    for k = find(~cellfun('isclass', value(:)', 'double'))
        value{k} = withoutStrings(value{k});
    end
elseif isstruct(value) && ~isempty(value) && ~isempty(fieldnames(value))
    fields = withoutStrings(struct2cell(value));
    value = reshape(cell2struct(fields, fieldnames(value), 1), size(value));
end
end

function removeFolder(folder)
if exist('OCTAVE_VERSION', 'builtin')
    confirm_recursive_rmdir(false, 'local');
end
[~] = rmdir(folder, 's');
end
