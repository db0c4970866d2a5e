function cycle = representativeCycle(varargin)
%REPRESENTATIVECYCLE The one cycle whose SAFD best matches that of the trips.
%   CYCLE = PYDCG.REPRESENTATIVECYCLE(INPUTDATA, DURATION) returns one element of ExportedCycles.
%   DURATION is in s (1400). A TPM can stand in for the trips of the method 'markov'.
%
%   Options: 'method' ('markov' or 'microtrip'), 'seed', and 'classes' (4, or 'auto').
%
%   See also PYDCG.SAFDDIFFERENCE, PYDCG.GENERATE.

cycle = pydcg.internal.callPython('representativeCycle', varargin{:});
end
