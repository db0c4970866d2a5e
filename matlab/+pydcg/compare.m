function comparisons = compare(varargin)
%COMPARE How far cycles lie from the driving behind a TPM, variable by variable.
%   COMPARISONS = PYDCG.COMPARE(SOURCE, TPM) takes cycles, or any source that PYDCG.READTRIPS
%   takes. Each element has a name, a safd_difference in percent, and a validation with the
%   value, low, high and percentile of each variable.
%
%   Options, as name-value pairs:
%     'tpm'       A TPM, its .mat file, or one of the built-in all, short, medium, long, urban,
%                 mixed, freeway, days. Default: 'all'.
%     'method'    The method whose representative variables are validated on. One of cluster,
%                 regression, lasso, combined, all. Default: 'cluster'.
%     'limit'     Width of each band around the trips' median; 25 is the thesis's. From 0.1 to 100
%                 [percentiles]. Default: 25.
%     'speed'     The speed column's name or number (from 1), where the headers leave a choice.
%     'time'      The time column's name or number, likewise.
%     'unit'      The speed's unit, where the file states none. One of km/h, m/s, mph, knots, ft/s.
%     'ts'        Sample time of the trips. Rows without a time are taken to be this far apart. By
%                 default logs are resampled to 1 s and inputData keeps its own. From 0.001 to 10
%                 [s].
%     'group'     The columns that tell vehicles or trips apart, where the headers do not show it.
%                 As text: vehicle,day
%     'rules'     What counts as a trip: thesis for the thesis's filter, or any of min_speed (3
%                 km/h), min_duration (60 s), max_stop (180 s), max_gap (30 s) and open_ends (true).
%                 As text: min_speed=10,max_gap=60
%     'columns'   Corrections for the files whose path matches a pattern: the column of any
%                 quantity, and unit, group, timezone, dbc, or ts as the rows' spacing. As text:
%                 phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph
%     'labels'    A pattern for the end of each file's path. Its names in braces become labels. As
%                 text: {vehicle}_2007-*
%     'where'     Take only the trips with these labels, or that start at these hours or weekdays.
%                 As text: hour=7-9|16-18,weekday=mon-fri,driver=ann
%     'timezone'  The time zone of the trips' start, for logs whose time is in UTC. As text:
%                 Europe/Stockholm
%     'dbc'       The DBC files that decode raw CAN logs. As text: car.dbc
%
%   Example:
%     wltc = pydcg.compare('wltc3b', 'urban');
%     disp(wltc.validation.maxVelocity.percentile)
%
%   See also PYDCG.REPORT.

comparisons = pydcg.internal.callPython('compare', varargin{:});
end
