function road = readRoad(varargin)
%READROAD Read one particular road, with its limits, bends, hills and stops.
%   ROAD = PYDCG.READROAD(SOURCE) reads a table by distance, a planned GPX track, a VECTO cycle by
%   distance or one logged drive. PYDCG.GENERATE drives the result as its 'route'.
%
%   ROAD.distance has the N+1 edges of its sections [m]. ROAD.limit and ROAD.bend_speed [km/h] and
%   ROAD.grade [rise over run] have a value for each section. ROAD.stops has a row for each stop:
%   its place [m], its shortest and its longest wait [s], and its chance. You can edit all of these.
%
%   Options, as name-value pairs:
%     'limit'                 The speed limit wherever the source has none. From 5 to 400 [km/h].
%     'sidewaysAcceleration'  The most that the bends of a planned track may cause. The default is a
%                             calm car driver's; about 1 suits a bus with standing passengers. From
%                             0.1 to 30 [m/s^2]. Default: 2.
%     'planned'               Read positions as a planned track although they have times, as some
%                             route planners invent them. Default: false.
%     'reverse'               Drive the road from its end to its start. Default: false.
%     'roundTrip'             Drive to the end, stop there, and drive back. Default: false.
%     'repeat'                Drive the road, or the round trip, this many times. From 1 to 100000.
%                             Default: 1.
%     'layover'               A wait between one run over the road and the next. Without it, a
%                             repeated road is driven as laps, with no stop between them. From 0 to
%                             86400 [s].
%     'speed'                 The speed column's name or number (from 1), where the headers leave a
%                             choice.
%     'time'                  The time column's name or number, likewise.
%     'unit'                  The speed's unit, where the file states none. One of km/h, m/s, mph,
%                             knots, ft/s.
%     'ts'                    Sample time of the trips. Rows without a time are taken to be this far
%                             apart. By default logs are resampled to 1 s and inputData keeps its
%                             own. From 0.001 to 10 [s].
%     'group'                 The columns that tell vehicles or trips apart, where the headers do
%                             not show it. As text: vehicle,day
%     'rules'                 What counts as a trip: thesis for the thesis's filter, or any of
%                             min_speed (3 km/h), min_duration (60 s), max_stop (180 s), max_gap (30
%                             s) and open_ends (true). As text: min_speed=10,max_gap=60
%     'columns'               Corrections for the files whose path matches a pattern: the column of
%                             any quantity, and unit, group, timezone, dbc, or ts as the rows'
%                             spacing. As text: phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'                A pattern for the end of each file's path. Its names in braces become
%                             labels. As text: {vehicle}_2007-*
%     'where'                 Take only the trips with these labels, or that start at these hours or
%                             weekdays. As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'              The time zone of the trips' start, for logs whose time is in UTC. As
%                             text: Europe/Stockholm
%     'dbc'                   The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     road = pydcg.readRoad([50 2; 80 3], 'roundTrip', true, 'layover', 60);
%
%   See also PYDCG.GENERATE, PYDCG.CHECKROAD, PYDCG.PLOTROAD, PYDCG.SAVEROAD.

road = pydcg.internal.callPython('readRoad', varargin{:});
end
