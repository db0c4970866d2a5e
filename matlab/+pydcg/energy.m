function result = energy(varargin)
%ENERGY Wheel energy by its parts, battery use, power, fuel and CO2 of trips or cycles.
%   RESULT = PYDCG.ENERGY(EXPORTEDCYCLES, VEHICLE) has the structs each, mean, std and units, with a
%   field for each quantity. Measured driving can stand in for the cycles.
%
%   RESULT.percentiles(k) has the percentile's number in at, and the structs value and interval.
%   An interval is [low high]. RESULT.basis says how it was found, RESULT.vehicle_name whose figures
%   these are, and RESULT.names what each trip is called.
%
%   Options, as name-value pairs:
%     'vehicle'      By default the one that the driving carries, or else the thesis's car. A
%                    Vehicle, or a struct or dict with its fields or the thesis's mv, Cd, Cr and Af.
%                    As text: mass=1200,max_power=60,grip=0.8
%     'fuelModel'    What calibrating fuel gave; by default a mid-size petrol car's.
%     'percentiles'  The percentiles of the trips that tables show, each with its 90 % interval. As
%                    text: 50,95 Default: 50, 95.
%     'whole'        Take each log as one row, with all its standstill, as a test cycle must be.
%                    Default: false.
%     'table'        Also write each trip's row to this .csv or .xlsx file.
%     'speed'        The speed column's name or number (from 1), where the headers leave a choice.
%     'time'         The time column's name or number, likewise.
%     'unit'         The speed's unit, where the file states none. One of km/h, m/s, mph, knots,
%                    ft/s.
%     'ts'           Sample time of the trips. Rows without a time are taken to be this far apart.
%                    By default logs are resampled to 1 s and inputData keeps its own. From 0.001 to
%                    10 [s].
%     'group'        The columns that tell vehicles or trips apart, where the headers do not show
%                    it. As text: vehicle,day
%     'rules'        What counts as a trip: thesis for the thesis's filter, or any of min_speed (3
%                    km/h), min_duration (60 s), max_stop (180 s), max_gap (30 s) and open_ends
%                    (true). As text: min_speed=10,max_gap=60
%     'columns'      Corrections for the files whose path matches a pattern: the column of any
%                    quantity, and unit, group, timezone, dbc, or ts as the rows' spacing. As text:
%                    phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'       A pattern for the end of each file's path. Its names in braces become labels.
%                    As text: {vehicle}_2007-*
%     'where'        Take only the trips with these labels, or that start at these hours or
%                    weekdays. As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'     The time zone of the trips' start, for logs whose time is in UTC. As text:
%                    Europe/Stockholm
%     'dbc'          The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     result = pydcg.energy('wltc3b', struct('mv', 1900, 'Cd', 0.26));
%     disp(result.mean.battery)
%
%   See also PYDCG.LOADS, PYDCG.CALIBRATEFUEL.

result = pydcg.internal.callPython('energy', varargin{:});
end
