//! Both protocols over TCP, between a scripted host and a player made for each test.

mod closing_pass;
mod cut_off;
mod faulty_players;
mod host;
mod late_answers;
mod script;
