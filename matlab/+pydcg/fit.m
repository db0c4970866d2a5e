function TPM = fit(varargin)
%FIT Fit a transition probability matrix on measured trips.
%   TPM = PYDCG.FIT(INPUTDATA) takes a struct array with the fields velocity (km/h), Ts (s) and
%   optionally carCharacteristics, or any source that PYDCG.READTRIPS takes, with its options.
%   TPM is the thesis's struct. Keep it with SAVE('tpm.mat', 'TPM', '-v7').
%
%   Options, as name-value pairs:
%     'category'        Which trips to keep: short, medium and long go by distance, and urban, mixed
%                       and freeway by speed. One of all, short, medium, long, urban, mixed,
%                       freeway. Default: 'all'.
%     'velRes'          Velocity resolution of the states; the default is the thesis's. From 0.01 to
%                       20 [km/h]. Default: 1.
%     'accRes'          Acceleration resolution of the states; the default is the thesis's. From
%                       0.005 to 5 [m/s^2]. Default: 0.2.
%     'distanceLimits'  Keep trips over the first and up to the second distance. [km].
%     'velocityLimits'  The same for the mean velocity while moving. [km/h].
%     'name'            The name that cycles record; by default the source's.
%     'keep'            What the TPM keeps of each trip. outlines are a few sums for each minute,
%                       which fleet cycles follow. totals reveal less, and give fleets no order of
%                       events. days add each trip's vehicle, weekday and time of day, for
%                       generating days. One of totals, outlines, days. Default: 'outlines'.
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
%     drives = pydcg.generate('all', 50, 'target', 'fleet');  % stand-ins for measured trips
%     inputData = struct('velocity', {drives.speed}, 'Ts', 1);
%     TPM = pydcg.fit(inputData, 'category', 'urban');
%
%   See also PYDCG.GENERATE, PYDCG.READTRIPS.

TPM = pydcg.internal.callPython('fit', varargin{:});
end
