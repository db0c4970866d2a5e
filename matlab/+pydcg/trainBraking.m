function model = trainBraking(varargin)
%TRAINBRAKING Cluster the braking events in a pedal signal into intentions.
%   MODEL = PYDCG.TRAINBRAKING(PEDAL, TS) takes samples of travel, voltage or pressure TS s apart.
%
%   Options: 'classes' (2 or 3), 'features' ('motion' or 'entropy'), 'window' (0.5 s), 'adapt',
%   and 'labels', a cell array with 'gentle', 'moderate' or 'emergency' for each event.
%
%   See also PYDCG.CLASSIFYBRAKING.

model = pydcg.internal.callPython('trainBraking', varargin{:});
end
