function result = predict(varargin)
%PREDICT Predict speed and the demand at the wheels.
%   RESULT = PYDCG.PREDICT(MODEL, HISTORY) takes one row of past speeds for each window: km/h at
%   1 Hz, newest last. RESULT has speed, force (N), torque (Nm) and power (kW), and where the
%   model gives them low, high and grade.
%
%   Options: 'grade' (past grades, like HISTORY) and 'vehicle' (a struct).
%
%   See also PYDCG.TRAINPREDICTOR.

result = pydcg.internal.callPython('predict', varargin{:});
end
