function files = exportUsage(varargin)
%EXPORTUSAGE Write a battery's power and state of charge over time, for a model of its ageing.
%   FILES = PYDCG.EXPORTUSAGE(DRIVING, PATH, CAPACITY, VEHICLE) takes generated days, or measured
%   driving with dates, and the usable energy in kWh. It writes a .csv file for each vehicle, with
%   the columns Time_s, Power_W (positive for discharge) and SOC (0 to 1), and returns their names.
%
%   Options, as name-value pairs:
%     'vehicle'   By default the one that the driving carries, or else the thesis's car. A Vehicle,
%                 or a struct or dict with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                 mass=1200,max_power=60,grip=0.8
%     'charging'  When and how fast the vehicle charges: overnight, at each parking of at least
%                 min_parking hours, or in given hours; each with a power in kW and an efficiency.
%                 By default overnight, at 11 kW and 0.9. A Charging, a struct or dict with its
%                 fields, or several of these. As text: overnight,power=3.7+min_parking=2,power=22
%     'step'      The time between two rows. From 0.1 to 3600 [s]. Default: 60.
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
%     week = pydcg.generateDays('days', 7, 'seed', 1);
%     files = pydcg.exportUsage(week, 'usage.csv', 150, 'step', 600);
%
%   See also PYDCG.GENERATEDAYS, PYDCG.BATTERYUSE.

files = pydcg.internal.callPython('exportUsage', varargin{:});
end
