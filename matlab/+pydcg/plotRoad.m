function plotRoad(road, driving)
%PLOTROAD Plot a road and the drives over it against distance.
%   PYDCG.PLOTROAD(ROAD) draws its limits, bends and stops, and below them its altitude.
%   PYDCG.PLOTROAD(ROAD, DRIVING) adds the speeds of cycles or of measured drives.
%
%   Example:
%     pydcg.plotRoad(pydcg.readRoad('udds', 'limit', 90), 'udds');
%
%   See also PYDCG.READROAD, PYDCG.PLOT.

if nargin < 2
    driving = [];
end
shown = pydcg.internal.callPython('roadLines', road, driving);
road = shown.road;
km = road.distance / 1000;
edges = reshape([km(1:end - 1), km(2:end)]', [], 1);
places = zeros(0, 1);
if ~isempty(road.stops)
    places = road.stops(:, 1) / 1000;
end

series = cell(3, numel(shown.drives));
for k = 1:numel(shown.drives)
    series(:, k) = {shown.drives(k).distance / 1000; shown.drives(k).speed; 'b-'};
end
speedAxes = subplot(3, 1, [1 2]);
feval('plot', speedAxes, series{:}, edges, kron(road.limit, [1; 1]), 'r-', ...
      edges, kron(road.bend_speed, [1; 1]), 'm-', places, 0 * places, 'k^');
ylabel(speedAxes, 'Speed [km/h]');
grid(speedAxes, 'on');

hillAxes = subplot(3, 1, 3);
feval('plot', hillAxes, km, shown.altitude);
xlabel(hillAxes, 'Distance [km]');
ylabel(hillAxes, 'Altitude [m]');
grid(hillAxes, 'on');
linkaxes([speedAxes, hillAxes], 'x');
end
