function linkaxes(varargin)
%LINKAXES Stands in for Octave's where it has no graphics toolkit.
end
