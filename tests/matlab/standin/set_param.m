function set_param(varargin)
%SET_PARAM Stands in for Simulink's, and prints what it is given.
printf('%s|', varargin{:});
end
