/** Vignettes written for the demo, by frame and speaker. Two name their own frame on purpose, and one is off its frame. */
export const highStreetTexts = {
  economic: {
    official: [
      "On the council, I have studied towns that closed their main street to cars. Empty units filled within two years, and takings rose. People who arrive on foot stay longer and spend more. I want those sales and those jobs to come here too.",
      "As your councillor, I see the accounts every month. We lose income on each shop that stands dark. A street without traffic would draw new traders, and their rates would pay for the paving in five years. Few plans give us so good a return.",
      "The economic case is the reason I will vote for this in council. Cafes could put tables where the cars now queue, and each new table means more wages. Rents would hold steady, and firms that now pass us by would think again about opening.",
      "I chair the planning committee, and investors keep asking me the same thing. They want to know how many people walk past a door. Take out the cars and that number doubles. With more customers on the street, our small firms can start to hire.",
    ],
    resident: [
      "I live above the bakery, and I have watched four shops close since spring. Drivers go straight through without spending a penny. If people could wander and browse, the tills would ring again. My son might even find a job without having to move away.",
      "Our house is two doors from the high street. On market day, when the road is shut, every stall sells out by noon. Imagine that much trade all week long. It would bring money into the town and lift the value of every home nearby.",
      "I have lived here for twenty years, and I now do my shopping in the next town. Its centre has no cars and plenty of busy stores. Most of my neighbours do the same. That is cash we could keep here, paying wages to local people.",
      "From my kitchen window I can count six signs offering premises to let. Nobody wants to open a business beside a traffic jam. Give the street to shoppers and those owners will find tenants. More visitors would follow, and they would bring their wallets along.",
    ],
  },
  moral: {
    official: [
      "On the council, I speak for everyone, including the third of our people who have no car. For years we have handed the best street in town to those who do. That is not fair. We owe the others an equal share of it.",
      "As your councillor, I met a woman who cannot get her wheelchair across the high street. She has the same right to be there as any driver. A decent town does not leave her waiting at the kerb. We have a duty to put it right.",
      "I chair the planning committee, and I have to ask who this street belongs to. The answer is all of us, young and old, rich and poor. It is wrong that the strongest push the rest aside. Closing it to cars treats each person with respect.",
      "I will vote for this in council because we made a promise. We told older people that they would never be shut out of their own town. They trusted us, and we have let them down. Keeping our word matters more than a quicker drive.",
    ],
    resident: [
      "I live above the chemist, and each day I see people with sticks and prams squeezed against the wall. They deserve better from the rest of us. It is selfish to put our own ease before their dignity. Giving up the road is the decent thing.",
      "Our house is just behind the high street, and I drive as much as anyone. Still, I think it is morally wrong to take a shared place for myself. My neighbour has never owned a car. Why should her claim count for less than mine?",
      "I have lived here since I was a child, when the street was open to everybody. Our parents looked after it for us, and we should do the same in turn. Children get no vote on this. It falls to us to do right by them.",
      "From my front step I can see the old stone cross and the clock tower, when no van is in the way. The street must have looked lovely before the traffic came. I would like to see it that way again, with some flowers and benches.",
    ],
  },
  health: {
    official: [
      "On the council, I get the air readings for the high street, and they are the worst in the county. Those fumes harm the lungs and strain the heart. Take away the traffic and the air clears within weeks. Fewer of us would end up ill.",
      "As your councillor, I asked the local doctors what would help their patients most. They all said a daily walk. People will not take one beside a line of lorries. A quiet street would get us moving, and bring down blood pressure across the town.",
      "I chair the planning committee, and I read every crash report. Eleven people were hurt on that stretch last year, and two are still in pain. Without cars there would be no more broken bones. The hospital would see fewer of us brought through its doors.",
      "I will vote for this in council because of what noise does to the body. Engines keep hundreds of people awake along that road. Poor sleep leads to stress, strokes and low mood. With the traffic gone, they could rest and begin to feel well.",
    ],
    resident: [
      "I live above the bookshop, and my daughter needs her inhaler most nights. When the road was shut for repairs, her cough stopped within a week. It came back with the traffic. I want her to breathe clean air, and to grow up with strong lungs.",
      "Our house backs on to the high street, and the soot turns our curtains grey. I hate to think what it does inside our chests. My husband has a weak heart and gets short of breath outside. Without the exhaust, he could manage a stroll again.",
      "I have lived here for thirty years, and my doctor says I must exercise or face diabetes. I tried cycling, but the cars scared me off. A calm street would let me ride every morning. Many of us would lose weight and live longer for it.",
      "From my bedroom I hear engines until well past midnight. I wake with a headache, and the nurse says my pulse is too high. Half the people on our row take pills to sleep. Some peace and fresh air would do more than any medicine.",
    ],
  },
};
