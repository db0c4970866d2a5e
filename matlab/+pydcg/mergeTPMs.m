function TPM = mergeTPMs(varargin)
%MERGETPMS The TPM that the trips of several TPMs would give together.
%   TPM = PYDCG.MERGETPMS({TPM1, TPM2, ...}) takes structs, paths or built-in names. They must share
%   Ts, velRes and accRes. The option 'name' sets the name that cycles record.
%
%   See also PYDCG.FIT.

TPM = pydcg.internal.callPython('merge', varargin{:});
end
