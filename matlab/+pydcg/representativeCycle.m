function cycle = representativeCycle(varargin)
%REPRESENTATIVECYCLE The one cycle whose SAFD best matches that of the trips.
%   CYCLE = PYDCG.REPRESENTATIVECYCLE(INPUTDATA, DURATION) returns one element of ExportedCycles.
%   DURATION is in s (1400). A TPM can stand in for the trips of the method 'markov'.
%
%   Options, as name-value pairs:
%     'duration'        Met within 1 %; the default is the paper's. From 30 to 172800 [s]. Default:
%                       1400.
%     'method'          markov searches the trips' chain, and microtrip joins measured micro-trips.
%                       One of markov, microtrip. Default: 'markov'.
%     'seed'            The same seed gives the same result. Without one, a new one is drawn. From
%                       0.
%     'classes'         The number of classes of micro-trips, from 2 to 50; auto chooses it by
%                       silhouette. Default: 4.
%     'category'        Which trips to keep: short, medium and long go by distance, and urban, mixed
%                       and freeway by speed. One of all, short, medium, long, urban, mixed,
%                       freeway. Default: 'all'.
%     'distanceLimits'  Keep trips over the first and up to the second distance. [km].
%     'velocityLimits'  The same for the mean velocity while moving. [km/h].
%     'vehicle'         Cycles keep within its max_power, grip and max_speed, and carry it. A
%                       Vehicle, or a struct or dict with its fields or the thesis's mv, Cd, Cr and
%                       Af. As text: mass=1200,max_power=60,grip=0.8
%     'grade'           Whether cycles get a grade profile; by default where the trips had one.
%     'speed'           The speed column's name or number (from 1), where the headers leave a
%                       choice.
%     'time'            The time column's name or number, likewise.
%     'unit'            The speed's unit, where the file states none. One of km/h, m/s, mph, knots,
%                       ft/s.
%     'ts'              Sample time of the trips. Rows without a time are taken to be this far
%                       apart. By default logs are resampled to 1 s and inputData keeps its own.
%                       From 0.001 to 10 [s].
%     'group'           The columns that tell vehicles or trips apart, where the headers do not show
%                       it. As text: vehicle,day
%     'rules'           What counts as a trip: thesis for the thesis's filter, or any of min_speed
%                       (3 km/h), min_duration (60 s), max_stop (180 s), max_gap (30 s) and
%                       open_ends (true). As text: min_speed=10,max_gap=60
%     'columns'         Corrections for the files whose path matches a pattern: the column of any
%                       quantity, and unit, group, timezone, dbc, or ts as the rows' spacing. As
%                       text: phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'          A pattern for the end of each file's path. Its names in braces become
%                       labels. As text: {vehicle}_2007-*
%     'where'           Take only the trips with these labels, or that start at these hours or
%                       weekdays. As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'        The time zone of the trips' start, for logs whose time is in UTC. As text:
%                       Europe/Stockholm
%     'dbc'             The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     cycle = pydcg.representativeCycle('urban', 900, 'seed', 1);
%
%   See also PYDCG.SAFDDIFFERENCE, PYDCG.GENERATE.

cycle = pydcg.internal.callPython('representativeCycle', varargin{:});
end
