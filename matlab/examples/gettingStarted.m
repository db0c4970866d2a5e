%% Getting started with pydcg
% First put the toolbox on the path. The command `pydcg matlab-path` prints its folder.
pydcg.setup

%% Cycles from a built-in TPM
ExportedCycles = pydcg.generate('urban', 3, 'seed', 1);
fprintf('Cycle 1: %d s, %.1f km\n', ExportedCycles(1).duration, ...
    ExportedCycles(1).characteristics.drivingDistance);
pydcg.plot(ExportedCycles);

%% A TPM of your own
% Your trips come from pydcg.readTrips('logs'), or from a struct array like this one.
% Generated cycles stand in for measurements here.
standIns = pydcg.generate('all', 120, 'seed', 2, 'variables', 'none');
inputData = struct('velocity', {standIns.speed}, 'Ts', 1);
TPM = pydcg.fit(inputData, 'name', 'myFleet');
halfHour = pydcg.generate(TPM, 1, 'duration', 1800, 'seed', 1);

%% Into Simulink
% A From Workspace block can read this variable, in m/s.
speedInput = pydcg.toSimulink(halfHour);

% A Drive Cycle Source block can read this file.
files = pydcg.export(halfHour, fullfile(tempdir, 'pydcgHalfHour.mat'), 'drive-cycle-source');
fprintf('Wrote %s\n', files{1});
