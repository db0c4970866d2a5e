function saveRoad(varargin)
%SAVEROAD Write a road as a table by distance.
%   PYDCG.SAVEROAD(ROAD, PATH) writes a .csv or .xlsx file, to edit it or to read it again.
%
%   Example:
%     pydcg.saveRoad(pydcg.readRoad('udds'), 'udds_road.csv');
%
%   See also PYDCG.READROAD.

pydcg.internal.callPython('saveRoad', varargin{:});
end
