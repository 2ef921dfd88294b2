# A questionnaire as it would be fielded: a screener, a matrix, branching, piping and a wording experiment.
title: Commuting and a new bike-share scheme
seed: 7
model: demo

panel:
  personas: us-adults
  n: 120

instrument:
  variables:
    scheme: CityWheel
  blocks:
    - id: screener
      items:
        - id: travels
          type: choice
          text: In a usual week, on how many days do you travel for work, study or errands?
          options: [No days, One or two days, Three or four days, Five days or more]
          ordered: true
          screen_out_if: { equals: No days }

    - id: habits
      items:
        - id: modes
          type: multi
          text: Which of these have you used in the past month?
          options: [Car, Bus, Train, Bicycle, Walking]
        - id: main_mode
          type: choice
          text: Which one do you use most?
          options_from: { item: modes }
        - id: minutes
          type: number
          text: How long does your usual trip take, one way?
          unit: minutes
          min: 1
          max: 240
        - id: trip
          type: matrix
          text: How would you rate your usual trip ({answers.main_mode}) on each of these?
          rows:
            - { id: cost, text: Cost }
            - { id: speed, text: Speed }
            - { id: comfort, text: Comfort }
            - { id: safety, text: Safety }
            - { id: reliability, text: Reliability }
          options: [Poor, Fair, Good, Excellent]
        - id: satisfied
          type: rating
          text: All in all, how satisfied are you with how you get around?
          min: 1
          max: 5
          labels: { 1: Not at all, 5: Completely }
        - id: priorities
          type: ranking
          text: Rank these by how much they matter when you choose how to travel.
          options: [Cost, Time, Comfort]

    - id: drivers
      show_if: { item: modes, contains: Car }
      items:
        - id: parking
          type: likert
          text: How hard is it to park where you usually drive?
          options: [Not at all hard, A little hard, Fairly hard, Very hard]
        - id: drive_less
          type: likert
          text: I would like to drive less than I do.

    - id: riders
      show_if: { item: modes, one_of: [Bus, Train] }
      items:
        - id: wait
          type: choice
          text: How long do you usually wait for a bus or train?
          options: [Under five minutes, Five to fifteen minutes, Longer than that]
          ordered: true
        - id: fares
          type: likert
          text: The fares that I pay are fair.

    - id: cycling
      items:
        - id: owns_bike
          type: choice
          text: Do you own a bicycle that works?
          options: [Yes, No]
          jumps:
            - { if: { equals: Yes }, goto: feels_safe }
        - id: no_bike
          type: choice
          text: What is the main reason that you have no bicycle?
          options: [The cost, Nowhere to keep it, The traffic, My health, { label: Something else, specify: true }]
        - id: feels_safe
          type: likert
          text: How safe would you feel cycling near your home?
          options: [Not at all safe, Not very safe, Fairly safe, Very safe]
          dont_know: Not sure

    - id: concept
      stimulus: >-
        {scheme} would put electric bicycles at docks every few blocks. You unlock one with your phone and leave it at
        any dock.
      items:
        - id: appeal
          type: rating
          text: How appealing is {scheme} to you?
          min: 1
          max: 7
          labels: { 1: Not at all, 7: Extremely }
        - id: would_try
          type: likert
          text: How likely are you to try it?
          options: [Very unlikely, Unlikely, Likely, Very likely]
          follow_ups:
            - { id: holds_back, text: What holds you back?, if: { at_most: Unlikely } }
            - { id: first_trip, text: What trip would you use it for first?, if: { at_least: Likely } }
        - id: walk
          type: choice
          text: How far would you walk to a dock?
          options: [One block, Two or three blocks, Farther]
          ordered: true
        - id: uses
          type: multi
          text: What might you use it for?
          options: [Work or study, Shopping, Seeing friends, Exercise]
          max: 2
          dont_know: None of these
        - id: price
          type: gabor_granger
          text: A monthly pass gives you unlimited rides.
          prices: [10, 20, 30]
          unit: dollars a month
          show_if: { item: would_try, at_least: Likely }
        - id: pays
          type: choice
          text: How would you rather pay?
          options: [By the minute, By the trip, By the month]
          show_if: { item: would_try, at_least: Likely }

    - id: policy
      items:
        - id: lanes
          type: likert
          wordings:
            safety: Do you favor or oppose adding protected bike lanes to make streets safer?
            parking: Do you favor or oppose replacing some parking spaces with protected bike lanes?
          options: [Strongly oppose, Oppose, Favor, Strongly favor]
        - id: budget
          type: constant_sum
          text: How should the city divide new transport money?
          options: [Roads, Buses and trains, Cycling and walking]
        - id: free_fare
          type: likert
          text: People over 65 should ride {scheme} for free.
        - id: helmets
          type: choice
          text: Should riders have to wear a helmet?
          options: [Yes, No]
          dont_know: No opinion
        - id: anything_else
          type: open
          text: What one change would most improve how you get around?
