# Draws the plot of strength.md from its table. Run `gnuplot strength.gnuplot` in this folder.

# Pentobi's level, Kado's CPU seconds a game, Pentobi's, Kado's score, half of its 95% interval
$matches << END
6 0.30 1.35 93.5 3.1
7 6.4  23.0 83.0 7.0
9 6.3  449  74.4 11.0
END

kado = "#b45309"
pentobi = "#1d4ed8"

set terminal svg size 720, 400 font "sans-serif,13" background "white"
set output "strength.svg"
set logscale x
set xrange [0.07:1000]
set yrange [30:100]
set xlabel "CPU seconds a game"
set ylabel "Score against that level of Pentobi"
set format y "%g%%"
set border 3
set tics nomirror
set grid linecolor "#d4d4d4"
set key top right

plot $matches using 2:4:($3 - $2):(50 - $4) with vectors nohead dashtype 2 linecolor "#a3a3a3" notitle, \
  "" using 2:4:5 with yerrorbars pointtype 7 linecolor rgb kado title "Kado", \
  "" using 2:4:(sprintf("against %d", $1)) with labels right offset -1, 0 textcolor rgb kado notitle, \
  "" using 3:(50) with points pointtype 5 linecolor rgb pentobi title "Pentobi", \
  "" using 3:(50):(sprintf("level %d", $1)) with labels offset 0, -1 textcolor rgb pentobi notitle
