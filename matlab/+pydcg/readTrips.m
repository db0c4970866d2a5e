function inputData = readTrips(varargin)
%READTRIPS Read, clean and split measured driving into trips.
%   INPUTDATA = PYDCG.READTRIPS(SOURCE) reads a file, a folder, a pattern such as 'logs/*.csv',
%   a table, or a cell array of these. INPUTDATA is a 1-by-N struct array with the fields
%   velocity (km/h), Ts (s) and carCharacteristics, then grade, name, signals, start and labels.
%
%   Options, as name-value pairs:
%     'speed'     The speed column's name or number (from 1), where the headers leave a choice.
%     'time'      The time column's name or number, likewise.
%     'unit'      The speed's unit, where the file states none. One of km/h, m/s, mph, knots, ft/s.
%     'ts'        Sample time of the trips. Rows without a time are taken to be this far apart. By
%                 default logs are resampled to 1 s and inputData keeps its own. From 0.001 to 10
%                 [s].
%     'group'     The columns that tell vehicles or trips apart, where the headers do not show it.
%                 As text: vehicle,day
%     'rules'     What counts as a trip: thesis for the thesis's filter, or any of min_speed (3
%                 km/h), min_duration (60 s), max_stop (180 s), max_gap (30 s) and open_ends (true).
%                 As text: min_speed=10,max_gap=60
%     'columns'   Corrections for the files whose path matches a pattern: the column of any
%                 quantity, and unit, group, timezone, dbc, or ts as the rows' spacing. As text:
%                 phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'    A pattern for the end of each file's path. Its names in braces become labels. As
%                 text: {vehicle}_2007-*
%     'where'     Take only the trips with these labels, or that start at these hours or weekdays.
%                 As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'  The time zone of the trips' start, for logs whose time is in UTC. As text:
%                 Europe/Stockholm
%     'dbc'       The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     pydcg.export({'nedc', 'udds'}, 'log.csv');  % two logs to read
%     inputData = pydcg.readTrips('log_*.csv');
%
%   See also PYDCG.FIT.

inputData = pydcg.internal.callPython('readTrips', varargin{:});
end
