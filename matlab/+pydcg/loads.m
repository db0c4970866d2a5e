function result = loads(varargin)
%LOADS A motor's loads: power and torque against duration, time at each, heat and fatigue.
%   RESULT = PYDCG.LOADS(DRIVING, VEHICLE) takes cycles or measured driving. It has the fields of
%   PYDCG.ENERGY's result, and also:
%     durations   The times over which loads are held (s).
%     highest     power, braking_power (kW), torque and braking_torque (Nm) for each duration.
%                 RESULT.percentiles(k).curves has the same at a percentile of the trips.
%     map         seconds, between speed_edges (1/min, rows) and torque_edges (Nm, columns).
%     hottest     time, torque and continuous_torque of the trip that gets hottest.
%     rainflow    A row of range (Nm), mean (Nm) and count for each load cycle.
%   distance, rms_torque, damage_per_km and equivalent_range are of all the trips together.
%
%   Options, as name-value pairs:
%     'vehicle'         By default the one that the driving carries, or else the thesis's car. A
%                       Vehicle, or a struct or dict with its fields or the thesis's mv, Cd, Cr and
%                       Af. As text: mass=1200,max_power=60,grip=0.8
%     'timeConstant'    The thermal time constant of the winding. From 0.1 to 1000000 [s]. Default:
%                       300.
%     'exponent'        The slope of the S-N curve, for fatigue damage. From 1 to 20. Default: 5.
%     'frictionBrakes'  Leave to the friction brakes what lies beyond the vehicle's limits of
%                       recuperation. By default the motor does all the braking. Default: false.
%     'percentiles'     The percentiles of the trips that tables show, each with its 90 % interval.
%                       As text: 50,95 Default: 50, 95.
%     'whole'           Take each log as one row, with all its standstill, as a test cycle must be.
%                       Default: false.
%     'tables'          Also write .csv or .xlsx files with this name, and then _trips,
%                       _percentiles, _durations, _map, _heat, _rainflow.
%     'plot'            Also draw it in this .png, .svg or .pdf file.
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
%     van = struct('mass', 2600, 'final_drive_ratio', 9);
%     result = pydcg.loads('wltc3b', van, 'timeConstant', 600);
%     disp([result.durations, result.highest.power])
%
%   See also PYDCG.ENERGY, PYDCG.FIDELITY.

result = pydcg.internal.callPython('loads', varargin{:});
end
