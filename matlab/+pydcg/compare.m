function comparisons = compare(varargin)
%COMPARE How far cycles lie from the driving behind a TPM, variable by variable.
%   COMPARISONS = PYDCG.COMPARE(SOURCE, TPM) takes cycles, or any source that PYDCG.READTRIPS
%   takes. Each element has a name, a safd_difference in percent, and a validation with the
%   value, low, high and percentile of each variable.
%
%   Options: 'method' and 'limit' as in PYDCG.GENERATE, and those of PYDCG.READTRIPS.
%
%   See also PYDCG.REPORT.

comparisons = pydcg.internal.callPython('compare', varargin{:});
end
