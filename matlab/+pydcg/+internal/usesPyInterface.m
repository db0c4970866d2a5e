function answer = usesPyInterface()
%USESPYINTERFACE True where calls go through py. and not through a new process.

answer = exist('pyenv') ~= 0 && isempty(getenv('PYDCG_PYTHON')); %#ok<EXIST>
if answer
    environment = pyenv;
    answer = ~isempty(char(environment.Version));
end
end
