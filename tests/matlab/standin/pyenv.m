function environment = pyenv(varargin)
%PYENV Stands in for MATLAB's, so that Octave takes the toolbox's py. branch.
environment = struct('Version', '3.11', 'Executable', getenv('STANDIN_PYTHON'));
end
