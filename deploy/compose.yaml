# A match server and two players, who take the four seatings. See docs/clusters.md.
#
#   docker compose -f deploy/compose.yaml up --build
name: kado

x-kado: &kado
  build: ..
  read_only: true

services:
  server:
    <<: *kado
    command: serve --listen 0.0.0.0:10000 --games 4 --move-time 1s --out /data/contest
    volumes:
      - results:/data
    # Let other machines join by dropping the address from this line.
    ports:
      - "127.0.0.1:10000:10000"

  # A player tries again until the server answers, so the order of starting does not matter.
  strong:
    <<: *kado
    command: gpcc --connect server:10000 --games 4 --team K9 --move-time 500ms
    depends_on: [server]

  gentle:
    <<: *kado
    command: gpcc --connect server:10000 --games 4 --team K3 --move-time 500ms --level 3
    depends_on: [server]

volumes:
  results:
