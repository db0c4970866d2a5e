function use = fuelAnalysis(varargin)
%FUELANALYSIS Logged fuel by class of micro-trip, speed and acceleration, and engine state.
%   USE = PYDCG.FUELANALYSIS(SOURCE) takes trips or logs with a fuel rate or an air flow.
%   USE.classes has the columns class, micro-trips, time (%), mean km/h, fuel (%), l/h and
%   l/100 km. USE.driving and USE.engine hold bin edges, the mean rate in l/h, and seconds.
%
%   See also PYDCG.CALIBRATEFUEL.

use = pydcg.internal.callPython('fuelAnalysis', varargin{:});
end
