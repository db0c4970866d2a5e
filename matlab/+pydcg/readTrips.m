function inputData = readTrips(varargin)
%READTRIPS Read, clean and split measured driving into trips.
%   INPUTDATA = PYDCG.READTRIPS(SOURCE) reads a file, a folder, a pattern such as 'logs/*.csv',
%   a table, or a cell array of these. INPUTDATA is a 1-by-N struct array with the fields
%   velocity (km/h), Ts (s) and carCharacteristics, then grade, name and signals.
%
%   Options, for what the headers do not say:
%     'speed', 'time'  The column's name or number.
%     'unit'           'km/h', 'm/s', 'mph', 'knots' or 'ft/s'.
%     'ts'             Sample time in s.
%
%   See also PYDCG.FIT.

inputData = pydcg.internal.callPython('readTrips', varargin{:});
end
