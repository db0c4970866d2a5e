function scores = evaluatePredictors(varargin)
%EVALUATEPREDICTORS The RMSE of predictors on trips that they were not trained on.
%   SCORES = PYDCG.EVALUATEPREDICTORS(INPUTDATA, HORIZONS) gives one struct for each model and
%   horizon: speed (km/h), acceleration (m/s^2), grade (%) and the intervals' coverage (%).
%
%   Options: 'models' (a cell array), 'drivers' (one name for each trip), 'epochs' and 'seed'.
%
%   See also PYDCG.TRAINPREDICTOR.

scores = pydcg.internal.callPython('evaluatePredictors', varargin{:});
end
