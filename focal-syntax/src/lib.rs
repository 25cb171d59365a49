//! Reads OpenCL C.
