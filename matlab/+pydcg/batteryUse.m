function use = batteryUse(varargin)
%BATTERYUSE Size a battery on days of driving, parking and charging.
%   USE = PYDCG.BATTERYUSE(DRIVING, VEHICLE) takes generated days, or measured driving with dates.
%     capacity_for     USE.capacity_for(95) is the usable energy (kWh) that lasts through 95 percent
%                      of the driven days, and so for each whole percent.
%     intervals        Rows of a share (percent), its capacity, and the 90 percent interval.
%     days             Each driven day's vehicle, date, trips, distance (km), energy and needed (kWh).
%     utility_factors  A plug-in hybrid's electric share of the distance at each of ranges (km).
%     operation        For a 'capacity': each day's shortfall (kWh), full_cycles in a year,
%                      time_at_charge (percent), charging_power by hour (kW) and state_of_charge.
%
%   Options, as name-value pairs:
%     'vehicle'   By default the one that the driving carries, or else the thesis's car. A Vehicle,
%                 or a struct or dict with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                 mass=1200,max_power=60,grip=0.8
%     'capacity'  Also run the days on a battery with this usable energy. From 0.01 to 100000 [kWh].
%     'charging'  When and how fast the vehicle charges: overnight, at each parking of at least
%                 min_parking hours, or in given hours; each with a power in kW and an efficiency.
%                 By default overnight, at 11 kW and 0.9. A Charging, a struct or dict with its
%                 fields, or several of these. As text: overnight,power=3.7+min_parking=2,power=22
%     'table'     Also write each day's row to this .csv or .xlsx file.
%     'plot'      Also draw it in this .png, .svg or .pdf file.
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
%     days = pydcg.generateDays('days', 14, 2, 'seed', 1);
%     use = pydcg.batteryUse(days, struct('mass', 2600), 'capacity', 40, 'charging', 'power=7.4');
%     disp(use.capacity_for(95))
%
%   See also PYDCG.GENERATEDAYS, PYDCG.EXPORTUSAGE.

use = pydcg.internal.callPython('batteryUse', varargin{:});
end
