function estimates = estimate(varargin)
%ESTIMATE Estimate vehicle states along one run, from its past and present inputs only.
%   ESTIMATES = PYDCG.ESTIMATE(MODEL, INPUTS) has one row for each row of INPUTS.
%
%   See also PYDCG.TRAINESTIMATOR.

estimates = pydcg.internal.callPython('estimate', varargin{:});
end
