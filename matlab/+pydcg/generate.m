function ExportedCycles = generate(varargin)
%GENERATE Generate validated driving cycles.
%   EXPORTEDCYCLES = PYDCG.GENERATE(TPM, N) takes a TPM struct, a MAT file's path, or one of
%   'all', 'short', 'medium', 'long', 'urban', 'mixed' and 'freeway'. It returns a 1-by-N struct
%   array with the thesis's fields velocity, acceleration, duration, Ts, characteristics and
%   TPMname, then time (s), speed (km/h), grade and info. Give simulators the speed.
%
%   Options, as name-value pairs:
%     'tpm'           A TPM, its .mat file, or one of the built-in all, short, medium, long, urban,
%                     mixed, freeway, days. Default: 'all'.
%     'n'             The number of cycles. From 1 to 1000000. Default: 1.
%     'seed'          The same seed gives the same result. Without one, a new one is drawn. From 0.
%     'method'        The method whose representative variables are validated on. One of cluster,
%                     regression, lasso, combined, all. Default: 'cluster'.
%     'variables'     Your own variables to validate on instead, by name or number; or none. As
%                     text: maxVelocity,MTF
%     'limit'         Width of each band around the trips' median; 25 is the thesis's. From 0.1 to
%                     100 [percentiles]. Default: 25.
%     'duration'      Met within 1 %. By default a cycle ends at its first stop after the trips'
%                     median. From 30 to 172800 [s].
%     'distance'      Met within 1 %. From 0.1 to 5000 [km].
%     'route'         A road: its table, GPX file or logged drive, or what read_road gives. Or rde,
%                     or legs as pairs of speed limit in km/h and length in km; with a distance, the
%                     pairs hold shares of it. As text: 50:8.3,70:1.2
%     'sampler'       search is fast; rejection, the thesis's, discards whole cycles until one is
%                     valid. One of search, rejection. Default: 'search'.
%     'workers'       Threads; by default one for each core. From 1 to 1024.
%     'target'        typical cycles, the thesis's, all resemble the median trip. fleet cycles each
%                     follow one measured trip, and together stand for all of them. One of typical,
%                     fleet. Default: 'typical'.
%     'percentiles'   Cycles at these percentiles of the fleet, or of the drives over a road: by
%                     variable, or by a trip's energy, battery, heat, damage or held power such as
%                     power_300s. As text: energy=95
%     'bands'         Your own lower and upper limits, by variable or a trip's energy in kWh. They
%                     replace or add to the other bands. As text: maxVelocity=110:130
%     'statistic'     component validates on each cluster's first principal component. One of
%                     variable, component. Default: 'variable'.
%     'mtfTolerance'  Keep MTF this close to the trips' median, for cycles of equal energy demand.
%                     From 0.01 to 100 [%].
%     'vehicle'       Cycles keep within its max_power, grip and max_speed, and carry it. A Vehicle,
%                     or a struct or dict with its fields or the thesis's mv, Cd, Cr and Af. As
%                     text: mass=1200,max_power=60,grip=0.8
%     'grade'         Whether cycles get a grade profile; by default where the trips had one.
%     'maxClimb'      The largest net climb or descent. From 0 to 10000 [m].
%     'number'        Begin with this cycle of the seed. Cycle k is the same for any n and any
%                     workers. From 1 to 1000000000. Default: 1.
%
%   Example:
%     ExportedCycles = pydcg.generate('urban', 5, 'seed', 1);
%
%   See also PYDCG.FIT, PYDCG.PLOT, PYDCG.EXPORT, PYDCG.TOSIMULINK.

ExportedCycles = pydcg.internal.callPython('generate', varargin{:});
end
