function cycle = standardCycle(varargin)
%STANDARDCYCLE A regulation's test cycle, with a sample each second.
%   CYCLE = PYDCG.STANDARDCYCLE(NAME) returns one element of ExportedCycles. NAME is 'wltc3a',
%   'wltc3b', 'nedc', 'udds', 'ftp75', 'hwfet', 'us06', 'wmtc', 'wltc1' or 'wltc2'. Functions that
%   take cycles take these names too.
%
%   Example:
%     wltc = pydcg.standardCycle('wltc3b');
%
%   See also PYDCG.COMPARE, PYDCG.CYCLETABLE.

cycle = pydcg.internal.callPython('standardCycle', varargin{:});
end
