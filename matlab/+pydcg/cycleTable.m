function summary = cycleTable(varargin)
%CYCLETABLE The table that a paper on a local cycle needs.
%   SUMMARY = PYDCG.CYCLETABLE(CYCLE, INPUTDATA) sets each characteristic of the cycle beside the
%   trips' and the standard cycles'. SUMMARY.values has a row for each of SUMMARY.quantities and a
%   column for each of SUMMARY.columns. A TPM can stand in for the trips.
%
%   Options, as name-value pairs:
%     'path'       Also write it as .csv or .xlsx.
%     'standards'  The standard cycles to set beside it. As text: wltc3b,nedc Default: 'wltc3a',
%                  'wltc3b', 'nedc', 'udds', 'ftp75', 'hwfet', 'us06', 'wmtc', 'wltc1', 'wltc2'.
%     'vehicle'    For the energy; by default the cycle's, or else the trips'. A Vehicle, or a
%                  struct or dict with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                  mass=1200,max_power=60,grip=0.8
%     'speed'      The speed column's name or number (from 1), where the headers leave a choice.
%     'time'       The time column's name or number, likewise.
%     'unit'       The speed's unit, where the file states none. One of km/h, m/s, mph, knots, ft/s.
%     'ts'         Sample time of the trips. Rows without a time are taken to be this far apart. By
%                  default logs are resampled to 1 s and inputData keeps its own. From 0.001 to 10
%                  [s].
%     'group'      The columns that tell vehicles or trips apart, where the headers do not show it.
%                  As text: vehicle,day
%     'rules'      What counts as a trip: thesis for the thesis's filter, or any of min_speed (3
%                  km/h), min_duration (60 s), max_stop (180 s), max_gap (30 s) and open_ends
%                  (true). As text: min_speed=10,max_gap=60
%     'columns'    Corrections for the files whose path matches a pattern: the column of any
%                  quantity, and unit, group, timezone, dbc, or ts as the rows' spacing. As text:
%                  phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'     A pattern for the end of each file's path. Its names in braces become labels. As
%                  text: {vehicle}_2007-*
%     'where'      Take only the trips with these labels, or that start at these hours or weekdays.
%                  As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'   The time zone of the trips' start, for logs whose time is in UTC. As text:
%                  Europe/Stockholm
%     'dbc'        The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     summary = pydcg.cycleTable('udds', 'urban', 'standards', 'wltc3b,nedc');
%
%   See also PYDCG.REPRESENTATIVECYCLE, PYDCG.STANDARDCYCLE.

summary = pydcg.internal.callPython('cycleTable', varargin{:});
end
