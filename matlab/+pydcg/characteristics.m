function values = characteristics(varargin)
%CHARACTERISTICS The thesis's 27 variables and MTF of a speed trace.
%   VALUES = PYDCG.CHARACTERISTICS(SPEED, TS) takes SPEED in km/h and the sample time TS in s
%   (default 1), and returns a struct.
%
%   Options: 'velRes' (1 km/h), 'accRes' (0.2 m/s^2), and 'vehicle', a struct with any of
%   mv, Cd, Cr and Af.
%
%   See also PYDCG.FIT.

values = pydcg.internal.callPython('characteristics', varargin{:});
end
