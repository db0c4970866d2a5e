function about = setup(python)
%SETUP Find Python, and check that pydcg runs in it.
%   PYDCG.SETUP tries the Python that is set up already, and then the one that this toolbox
%   was installed with. If neither works, its error says how to mend that.
%
%   PYDCG.SETUP(PYTHON) uses the Python program at that path. MATLAB remembers it. In Octave
%   it holds for the session; the environment variable PYDCG_PYTHON sets it for good.
%
%   ABOUT = PYDCG.SETUP(...) returns the versions and paths instead of printing them.
%
%   See also PYDCG.GENERATE, PYENV.

if nargin > 0
    choose(char(python));
end
try
    found = pydcg.internal.callPython('about');
catch failure
    if nargin > 0 || ~pydcg.internal.usesPyInterface()
        explain(failure);
    end
    try
        choose(pydcg.internal.findPython());
        found = pydcg.internal.callPython('about');
    catch
        explain(failure);
    end
end
if nargout > 0
    about = found;
else
    fprintf('pydcg %s works, with Python %s at %s\n', ...
        found.version, found.pythonVersion, found.python);
end
end

function choose(python)
% Out of process, Python's libraries cannot clash with MATLAB's.
try
    pyenv('Version', python, 'ExecutionMode', 'OutOfProcess');
    setenv('PYDCG_PYTHON', '');
catch
    % This is Octave, or MATLAB has loaded another Python or does not support this one.
    setenv('PYDCG_PYTHON', python);
end
end

function explain(failure)
if ~strcmp(failure.identifier, 'pydcg:PythonError')
    rethrow(failure);
end
python = pydcg.internal.findPython();
if pydcg.internal.usesPyInterface()
    environment = pyenv;
    python = char(environment.Executable);
end
lines = regexp(failure.message, '[^\n]+', 'match');
if isempty(regexp(failure.message, 'No module named|Unable to resolve', 'once'))
    advice = 'Install Python 3.11 or later, and in the pydcg checkout run: python -m pip install .';
else
    advice = sprintf('In the pydcg checkout, run: "%s" -m pip install .', python);
end
error('pydcg:SetupError', ...
    'pydcg does not run in %s (%s).\n%s\nOr name the Python that has it: pydcg.setup(path).', ...
    python, lines{end}, advice);
end
