function call(folder)
%CALL Stands in for py.pydcg.bridge.call: attributes are looked up as MATLAB would, from pydcg.
setenv('STANDIN_FOLDER', folder);
[status, output] = system(['"$STANDIN_PYTHON" -P -c "import os, pydcg; ' ...
    'pydcg.bridge.call(os.environ[''STANDIN_FOLDER''])" 2>&1']);
if status ~= 0
    error('MATLAB:Python:PyException', '%s', output);
end
disp('through py.');
end
