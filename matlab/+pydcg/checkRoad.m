function checklist = checkRoad(varargin)
%CHECKROAD Check whether a drive kept to a road's length, climb, stops, limits and bends.
%   CHECKLIST = PYDCG.CHECKROAD(CYCLE, ROAD) takes one cycle or a log of one drive.
%   CHECKLIST.passed is the verdict, and CHECKLIST.rules has each rule's name, value, low, high and
%   passed. A name holds the place where the drive is nearest to breaking the rule.
%
%   Example:
%     checklist = pydcg.checkRoad('udds', pydcg.readRoad('udds'));
%
%   See also PYDCG.READROAD, PYDCG.PLOTROAD.

checklist = pydcg.internal.callPython('checkRoad', varargin{:});
end
