function ax = subplot(varargin)
%SUBPLOT Stands in for Octave's where it has no graphics toolkit.
ax = 1;
end
