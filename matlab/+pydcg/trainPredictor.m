function model = trainPredictor(varargin)
%TRAINPREDICTOR Fit a predictor of the next seconds' speed.
%   MODEL = PYDCG.TRAINPREDICTOR(INPUTDATA, HORIZON) returns a struct of plain arrays. HORIZON is
%   in s (10). The example predictSpeeds.m runs MODEL.network without Python.
%
%   Options: 'model' ('best', 'fnn' or 'markov'), 'slope', 'epochs' and 'seed'.
%
%   See also PYDCG.PREDICT, PYDCG.EVALUATEPREDICTORS.

model = pydcg.internal.callPython('trainPredictor', varargin{:});
end
