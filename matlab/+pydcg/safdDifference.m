function percent = safdDifference(varargin)
%SAFDDIFFERENCE How far a cycle's speed-acceleration distribution lies from that of trips.
%   PERCENT = PYDCG.SAFDDIFFERENCE(CYCLE, INPUTDATA)
%
%   See also PYDCG.REPRESENTATIVECYCLE.

percent = pydcg.internal.callPython('safdDifference', varargin{:});
end
