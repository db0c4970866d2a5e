function model = trainEstimator(varargin)
%TRAINESTIMATOR Fit a soft sensor for yaw rate, sideslip or other vehicle states.
%   MODEL = PYDCG.TRAINESTIMATOR(INPUTS, TARGETS, TS) takes one row for each sample, TS s apart.
%
%   Options: 'lengths' (the rows of each run), 'variant' ('best', 'paper' or 'plain'), 'hidden',
%   'updates' and 'seed'.
%
%   See also PYDCG.ESTIMATE.

model = pydcg.internal.callPython('trainEstimator', varargin{:});
end
