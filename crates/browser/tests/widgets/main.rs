//! The actions on widgets that others wrote. Each test acts through the toolset, as a model does, and
//! asks the widget itself what it holds.

mod bundle;
mod components;
mod editors;
mod forms;
mod keyed;
mod lists;
mod page;
