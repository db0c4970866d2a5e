function TPM = fit(varargin)
%FIT Fit a transition probability matrix on measured trips.
%   TPM = PYDCG.FIT(INPUTDATA) takes a struct array with the fields velocity (km/h), Ts (s) and
%   optionally carCharacteristics, or any source that PYDCG.READTRIPS takes, with its options.
%   TPM is the thesis's struct. Keep it with SAVE('tpm.mat', 'TPM', '-v7').
%
%   Options:
%     'category'        'all', 'short', 'medium', 'long', 'urban', 'mixed' or 'freeway'.
%     'distanceLimits'  [low high] in km.
%     'velocityLimits'  [low high] in km/h, for the mean velocity while moving.
%     'velRes'          Velocity resolution (1 km/h).
%     'accRes'          Acceleration resolution (0.2 m/s^2).
%     'name'            The name that cycles record.
%
%   Example:
%     TPM = pydcg.fit(inputData, 'category', 'urban');
%
%   See also PYDCG.GENERATE, PYDCG.READTRIPS.

TPM = pydcg.internal.callPython('fit', varargin{:});
end
