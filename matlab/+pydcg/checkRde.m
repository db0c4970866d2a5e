function checklist = checkRde(varargin)
%CHECKRDE Check a cycle against the EU's Real Driving Emissions trip rules.
%   CHECKLIST = PYDCG.CHECKRDE(CYCLE) takes one cycle or a log of one drive. CHECKLIST.passed is
%   the verdict, and CHECKLIST.rules has each rule's name, value, low, high and passed.
%
%   See also PYDCG.GENERATE, PYDCG.CHECKREALISM.

checklist = pydcg.internal.callPython('checkRde', varargin{:});
end
