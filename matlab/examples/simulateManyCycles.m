%% One vehicle model over many cycles
% Builds a Simulink model of a car's wheel energy, feeds it from a From Workspace block, and
% runs it over twenty cycles.
ExportedCycles = pydcg.generate('urban', 20, 'seed', 1);
speeds = pydcg.toSimulink(ExportedCycles);

%% The model: wheel power from speed and acceleration, and the integral of its positive part
mass = 1600;                            % kg
drag = 0.5 * 1.2 * 0.4 * 2.15;          % N per (m/s)^2
rolling = mass * 9.81 * 0.013;          % N
wheelPower = sprintf('u(1)*(%g*u(2) + %g*u(1)*u(1) + %g)', mass, drag, rolling);

model = 'pydcgVehicle';
bdclose(model);
new_system(model);
blocks = {
    'Cycle', 'simulink/Sources/From Workspace', {'VariableName', 'speedInput'}
    'Acceleration', 'simulink/Continuous/Derivative', {}
    'Both', 'simulink/Signal Routing/Mux', {'Inputs', '2'}
    'Power', 'simulink/User-Defined Functions/Fcn', {'Expr', wheelPower}
    'Traction', 'simulink/Discontinuities/Saturation', {'LowerLimit', '0', 'UpperLimit', 'inf'}
    'Energy', 'simulink/Continuous/Integrator', {}
    'Result', 'simulink/Sinks/To Workspace', {'VariableName', 'energy', 'SaveFormat', 'Array'}
    };
for k = 1:size(blocks, 1)
    add_block(blocks{k, 2}, [model '/' blocks{k, 1}], blocks{k, 3}{:});
end
add_line(model, ...
    {'Cycle/1', 'Cycle/1', 'Acceleration/1', 'Both/1', 'Power/1', 'Traction/1', 'Energy/1'}, ...
    {'Both/1', 'Acceleration/1', 'Both/2', 'Power/1', 'Traction/1', 'Energy/1', 'Result/1'});
Simulink.BlockDiagram.arrangeSystem(model);
set_param(model, 'Solver', 'ode1', 'FixedStep', '0.05');

%% One run for each cycle
kWhPerKm = zeros(size(ExportedCycles));
for k = 1:numel(ExportedCycles)
    simulation = Simulink.SimulationInput(model);
    simulation = setVariable(simulation, 'speedInput', speeds(k));
    simulation = setModelParameter(simulation, 'StopTime', num2str(ExportedCycles(k).duration));
    output = sim(simulation);
    kWhPerKm(k) = output.energy(end) / 3.6e6 / ExportedCycles(k).characteristics.drivingDistance;
end
fprintf('Wheel energy: %.3f kWh/km, standard deviation %.3f\n', mean(kWhPerKm), std(kWhPerKm));
