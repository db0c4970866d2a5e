function checklist = checkRealism(varargin)
%CHECKREALISM Flag stops, jerk and launches that a TPM's trips never show.
%   CHECKLIST = PYDCG.CHECKREALISM(CYCLE, TPM) returns what PYDCG.CHECKRDE does.
%
%   Options, as name-value pairs:
%     'tpm'       A TPM, its .mat file, or one of the built-in all, short, medium, long, urban,
%                 mixed, freeway, days. Default: 'all'.
%     'vehicle'   Also check against its limits; by default the cycle's own. A Vehicle, or a struct
%                 or dict with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                 mass=1200,max_power=60,grip=0.8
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
%     checklist = pydcg.checkRealism('us06', 'all', 'vehicle', struct('max_power', 30));
%
%   See also PYDCG.CHECKRDE.

checklist = pydcg.internal.callPython('checkRealism', varargin{:});
end
