function files = export(varargin)
%EXPORT Write cycles or measured trips for a simulator or a spreadsheet.
%   FILES = PYDCG.EXPORT(EXPORTEDCYCLES, FILE, FORMAT) replaces what is there and returns the
%   paths. INPUTDATA or logs work in place of the cycles. Several go to numbered files, and older
%   files that would pass for part of that set are an error. FORMAT is one of
%     'drive-cycle-source'  .mat, .xlsx or .txt, in m/s.
%     'from-workspace'      .mat, a structure with time, in m/s.
%     'from-file'           .mat, time in row 1, in m/s.
%     'fastsim'             .csv.
%     'vecto'               .vdri, a measured-speed cycle by time.
%     'sumo'                .csv or .txt, a timeline for emissionsDrivingCycle.
%     'modelica'            .txt, the table cycle for a CombiTimeTable.
%     'power'               .csv, a vehicle's battery power in W.
%     'csv', 'xlsx'         In km/h.
%     'exported-cycles'     .mat, all cycles in one struct array.
%   Without FORMAT the suffix decides, and .mat means 'exported-cycles'. The first three have any
%   grade in degrees in a second file, grade_deg_FILE. Those files come last in FILES.
%
%   Options, as name-value pairs:
%     'format'    The layout. By default the suffix decides, and .mat means exported-cycles. One of
%                 exported-cycles, csv, xlsx, drive-cycle-source, from-workspace, from-file,
%                 fastsim, vecto, sumo, modelica, power.
%     'ts'        Resample smoothly to this sample time, such as 0.1 for a dynamometer. From 0.001
%                 to 10 [s].
%     'vehicle'   For the format power; by default the cycle's own. A Vehicle, or a struct or dict
%                 with its fields or the thesis's mv, Cd, Cr and Af. As text:
%                 mass=1200,max_power=60,grip=0.8
%     'per'       What one file holds. A day, or all of a vehicle's days, runs from midnight and has
%                 its parking at real length; that needs dated trips. One of trip, day, vehicle.
%                 Default: 'trip'.
%     'speed'     The speed column's name or number (from 1), where the headers leave a choice.
%     'time'      The time column's name or number, likewise.
%     'unit'      The speed's unit, where the file states none. One of km/h, m/s, mph, knots, ft/s.
%     'logTs'     Sample time of the trips. Rows without a time are taken to be this far apart. By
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
%     pydcg.export(pydcg.generate('urban', 1), 'dyno.csv', 'ts', 0.1);
%
%   See also PYDCG.GENERATE, PYDCG.TOSIMULINK.

files = pydcg.internal.callPython('export', varargin{:});
end
