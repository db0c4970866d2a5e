function [speed, grade] = toSimulink(cycles, varargin)
%TOSIMULINK Cycles as the input of a Simulink block, in m/s.
%   SPEED = PYDCG.TOSIMULINK(EXPORTEDCYCLES) gives one "structure with time" for each cycle,
%   as From Workspace and Drive Cycle Source take it.
%
%   SPEED = PYDCG.TOSIMULINK(EXPORTEDCYCLES, FORM) gives it in the FORM 'struct', 'timeseries',
%   or 'dataset' (a Simulink.SimulationData.Dataset for a root inport).
%
%   [SPEED, GRADE] = PYDCG.TOSIMULINK(...) also gives the grade, as rise over run.
%
%   PYDCG.TOSIMULINK(CYCLE, 'block', BLOCK) points a Drive Cycle Source block at one cycle. It
%   puts the cycle in the base workspace, as pydcgCycle or under the option 'variable', and sets
%   the block's source and source unit. The block's output unit stays as it is.
%
%   Example:
%     pydcg.toSimulink(ExportedCycles(1), 'block', 'myModel/Drive Cycle Source');
%
%   See also PYDCG.GENERATE, PYDCG.EXPORT.

if mod(numel(varargin), 2) == 1
    varargin = [{'form'}, varargin];
end
parser = inputParser;
parser.FunctionName = 'pydcg.toSimulink';
parser.addParameter('form', 'struct');
parser.addParameter('block', '');
parser.addParameter('variable', 'pydcgCycle', @(name) isvarname(char(name)));
parser.parse(varargin{:});
options = parser.Results;
form = validatestring(options.form, {'struct', 'timeseries', 'dataset'});

signals = pydcg.internal.callPython('signals', cycles);
if ~isempty(options.block)
    if numel(signals) ~= 1
        error('pydcg:InputError', 'A block takes one cycle; give ExportedCycles(1), say.');
    end
    assignin('base', char(options.variable), signals.speed);
    set_param(options.block, 'cycleVar', 'Workspace variable', ...
        'wsVar', char(options.variable), 'srcUnit', 'm/s');
end
speed = inForm([signals.speed], form, 'speed', 'm/s');
grade = inForm([signals.grade], form, 'grade', '1');
end

function converted = inForm(signals, form, name, unit)
if strcmp(form, 'struct')
    converted = signals;
    return
end
items = cell(size(signals));
for k = 1:numel(signals)
    series = timeseries(signals(k).signals.values, signals(k).time, 'Name', name);
    series.DataInfo.Units = unit;
    items{k} = series;
    if strcmp(form, 'dataset')
        items{k} = addElement(Simulink.SimulationData.Dataset, series, name);
    end
end
converted = [items{:}];
end
