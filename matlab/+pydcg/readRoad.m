function road = readRoad(varargin)
%READROAD Read one particular road, with its limits, bends, hills and stops.
%   ROAD = PYDCG.READROAD(SOURCE) reads a table by distance, a planned GPX track, a VECTO cycle by
%   distance or one logged drive. PYDCG.GENERATE drives the result as its 'route'.
%
%   ROAD.distance has the N+1 edges of its sections [m]. ROAD.limit and ROAD.bend_speed [km/h] and
%   ROAD.grade [rise over run] have a value for each section. ROAD.stops has a row for each stop:
%   its place [m], its shortest and its longest wait [s], and its chance. You can edit all of these.
%
%   Example:
%     road = pydcg.readRoad([50 2; 80 3], 'roundTrip', true, 'layover', 60);
%
%   See also PYDCG.GENERATE, PYDCG.CHECKROAD, PYDCG.PLOTROAD, PYDCG.SAVEROAD.

road = pydcg.internal.callPython('readRoad', varargin{:});
end
