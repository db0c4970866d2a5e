function ExportedCycles = generateDays(varargin)
%GENERATEDAYS Generate days of new driving, with each vehicle's own habits.
%   EXPORTEDCYCLES = PYDCG.GENERATEDAYS(TPM, DAYS, VEHICLES) takes logs with dates, a TPM that was
%   fitted with 'keep', 'days', or the built-in 'days'. It returns a cycle for each trip, as
%   PYDCG.GENERATE does. info.start says when it begins, and info.labels whose it is.
%
%   Options, as name-value pairs:
%     'tpm'       Logs with dates, or a TPM that was fitted with keep set to days, or its file. By
%                 default the built-in TPM days, of cars around Chicago.
%     'days'      The number of days in a row. From 1 to 3660. Default: 365.
%     'vehicles'  The number of vehicles. From 1 to 100000. Default: 1.
%     'seed'      The same seed gives the same result. Without one, a new one is drawn. From 0.
%     'firstDay'  The first date, which sets the weekdays; by default Monday 2001-01-01. As text:
%                 2025-03-31
%     'vehicle'   Cycles keep within its max_power, grip and max_speed, and carry it. A Vehicle, or
%                 a struct or dict with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                 mass=1200,max_power=60,grip=0.8
%     'grade'     Whether cycles get a grade profile; by default where the trips had one.
%     'number'    Begin with this vehicle of the seed. Vehicle k is the same however many there are.
%                 From 1 to 1000000. Default: 1.
%     'workers'   Threads; by default one for each core. From 1 to 1024.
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
%     week = pydcg.generateDays('days', 7, 2, 'seed', 1);
%     disp(week(1).info.start)
%
%   See also PYDCG.BATTERYUSE, PYDCG.EXPORTUSAGE, PYDCG.EXPORT, PYDCG.FIT.

ExportedCycles = pydcg.internal.callPython('generateDays', varargin{:});
end
