function checklist = checkRealism(varargin)
%CHECKREALISM Flag stops, jerk and launches that a TPM's trips never show.
%   CHECKLIST = PYDCG.CHECKREALISM(CYCLE, TPM) returns what PYDCG.CHECKRDE does. The option
%   'vehicle', a struct with max_power (kW) or grip, also checks that it can drive the cycle.
%
%   See also PYDCG.CHECKRDE.

checklist = pydcg.internal.callPython('checkRealism', varargin{:});
end
