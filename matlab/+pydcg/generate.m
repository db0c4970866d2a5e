function ExportedCycles = generate(varargin)
%GENERATE Generate validated driving cycles.
%   EXPORTEDCYCLES = PYDCG.GENERATE(TPM, N) takes a TPM struct, a MAT file's path, or one of
%   'all', 'short', 'medium', 'long', 'urban', 'mixed' and 'freeway'. It returns a 1-by-N struct
%   array with the thesis's fields velocity, acceleration, duration, Ts, characteristics and
%   TPMname, then time (s), speed (km/h), grade and info. Give simulators the speed.
%
%   Options (all of Python's pydcg.generate pass through):
%     'seed'       The same seed gives the same cycles as in Python.
%     'method'     'cluster', 'regression', 'lasso', 'combined' or 'all'.
%     'variables'  Your own variables instead: a cell array of names, or their numbers.
%     'limit'      Width of each band, in percentiles (25).
%     'duration'   In s, met within 1 %.
%     'distance'   In km, met within 1 %.
%     'route'      'rde', or rows of [km/h km]; with 'distance', rows of [km/h share].
%     'vehicle'    A struct with max_power (kW) or grip, and mv, Cd, Cr, Af.
%     'grade', 'maxClimb', 'mtfTolerance', 'statistic'  See docs/purposes.md.
%
%   Example:
%     ExportedCycles = pydcg.generate('urban', 5, 'seed', 1);
%
%   See also PYDCG.FIT, PYDCG.PLOT, PYDCG.EXPORT, PYDCG.TOSIMULINK.

ExportedCycles = pydcg.internal.callPython('generate', varargin{:});
end
